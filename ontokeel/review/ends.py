"""The subject and the object of a fact that a reviewer has typed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pyoxigraph as ox
from rdflib import OWL, RDFS, URIRef

from extractors.labelled import MODALITIES, Labelled, Mention
from extractors.naming import Naming, Place
from kg import names
from kg.errors import OntokeelError, did_you_mean
from kg.facts import End, Named, Proposal, Value
from kg.schema import CLASSES, Schema
from kg.steering import Steering
from kg.vocabulary import ID, PREFIXES, RDF, XSD, derived, is_core, local_name

if TYPE_CHECKING:
    from ontokeel.review.bench import Bench, Wording

_LONGEST = 2000


class Ends:
    def __init__(
        self,
        bench: "Bench",
        schema: Schema,
        predicate: str,
        old: Proposal,
        beside: Sequence[Proposal],
        is_new: bool,
    ) -> None:
        """`beside` is all that the passage proposes. A new fact takes only its place from `old`."""
        self._bench, self._schema, self._predicate = bench, schema, predicate
        self._old, self._is_new, self._steering = old, is_new, Steering(schema)
        ends = [end for each in beside for end in (each.subject, each.object)]
        self._beside = [end for end in ends if isinstance(end, Named) and end.text]
        scope = next((end.scope for end in ends if isinstance(end, Named)), "")
        self._naming = Naming(schema, scope)

    def named(self, wording: "Wording") -> tuple[End, End]:
        subject = self._entity(self._old.subject, wording.subject, wording.subject_class, "subject")
        if wording.modality and (self._predicate == RDF.type.value or self._takes_literal()):
            raise OntokeelError("A modality goes with a fact between an act and another entity.")
        if self._predicate == RDF.type.value:
            return subject, self._class(wording.object) if wording.object else self._old.object
        if self._takes_literal():
            value: End = self._value(wording.object)
            return self._with_attribute(subject, self._predicate, value), value
        value = self._entity(self._old.object, wording.object, wording.object_class, "object")
        subject, value = self._qualified(subject, value), self._qualified(value, subject)
        if wording.modality:
            return self._with_modality(subject, value, wording.modality.strip().lower())
        return subject, value

    def _entity(self, old: End, typed: str | None, class_name: str | None, role: str) -> End:
        class_iri = self._class(class_name) if class_name else None
        replaced = old if isinstance(old, Named) and not self._is_new else None
        if typed is None and not class_iri and not isinstance(old, Value):
            return old
        words = _checked(typed if typed is not None else getattr(old, "text", str(old)), role)
        if isinstance(found := self._known(words), str):
            if class_iri:
                raise OntokeelError(f"{words} has its class from a file. Edit that `type` fact.")
            return found
        if found and not (found.key and class_iri not in (None, found.class_iri)):
            return replace(found, class_iri=class_iri, is_corrected=True) if class_iri else found
        made = self._made(words, class_iri or self._likely_class(replaced, words, role))
        if replaced and replaced.key and replaced.class_iri == made.class_iri:
            # It is the same fault or act under another name, and keeps its other facts.
            kinds = {iri: end for iri, end in made.attributes if isinstance(end, Named)}
            attributes = tuple((dict(replaced.attributes) | kinds).items())
            return replace(replaced, text=made.text, attributes=attributes, is_corrected=True)
        return replace(made, is_corrected=bool(class_iri))

    def _known(self, words: str) -> Named | str | None:
        """What the passage names so, else an extracted entity, else a loaded one."""
        for end in self._beside:
            label = self._bench.listing.label(self._bench.ledger.identities.entity(end))
            if names.key(words) in (names.key(end.text), names.key(label)):
                return end
        if words.startswith(("http://", "https://", "urn:")):
            return self._by_iri(words)
        named = self._naming.shared(words, "")
        identities = self._bench.ledger.identities
        for each in (named, replace(named, text=names.split_unit(words)[0])):
            if class_iri := identities.description(identities.entity(each)).class_iri:
                return replace(named, class_iri=class_iri)
        cases = {words, words.lower(), words.upper(), words.title(), words.capitalize()}
        labels = (ox.Literal(each, language=tag) for each in cases for tag in (None, "en", "zh"))
        nodes = (n for each in labels for n in self._bench.draft.subjects(_LABEL, each))
        loaded = sorted({node.value for node in nodes if not node.value.startswith(ID)})
        if loaded[1:]:
            raise OntokeelError(f"{words}: several entities have this label. Give one's IRI.")
        return loaded[0] if loaded else None

    def _by_iri(self, iri: str) -> Named | str:
        try:
            node = ox.NamedNode(iri)
        except ValueError as error:
            raise OntokeelError(f"{iri}: this is no valid IRI: {error}") from error
        facts = sorted(self._bench.ledger.facts_of(node), key=str)
        proposals = (p for fact in facts for p in self._bench.proposals(fact))
        ends = (end for each in proposals for end in (each.subject, each.object))
        term = self._bench.ledger.identities.term
        return next((end for end in ends if isinstance(end, Named) and term(end) == node), iri)

    def _made(self, words: str, class_iri: str) -> Named:
        name = self._schema.class_name(class_iri)
        if class_iri in self._steering.roles.values():
            place = self._place()
            return self._naming.local(words, class_iri, place.case_key, names.key(words), place)
        if name is None or self._naming.traits(class_iri).local_to is None:
            return self._naming.shared(words, class_iri)
        # The name of a fault as the graph shows it begins with that of its part.
        for other in (names.label(end.text) for end in self._beside if not end.key):
            if self._naming.traits(class_iri).named_after:
                words = words.removeprefix(other).strip() or words
        text = Labelled(words, (Mention(0, len(words), name),))
        made = self._naming.of_mention(text, 0, words, self._place())
        return replace(made, key=f"{made.key} {names.key(words)}", column=0)

    def _place(self) -> Place:
        cases = (value for end in self._beside for _, value in end.attributes)
        case = next((c for c in cases if isinstance(c, Named) and c.within == c.key), None)
        home = next((end.within for end in self._beside if end.within), "")
        if not home:
            raise OntokeelError(
                "This belongs to one case or rule. Add it beside a fact of that case or rule."
            )
        return Place(home, case.key if case else home, case)

    def _qualified(self, end: End, other: End) -> End:
        """A fault is named after its part, as extracted ones are, also when that changes."""
        if not isinstance(end, Named) or not isinstance(other, Named):
            return end
        qualifier, is_known = names.label(other.text), any(end.key == e.key for e in self._beside)
        if self._naming.traits(end.class_iri).named_after != self._predicate or (
            is_known and self._is_new
        ):
            return end
        before = (e for e in (self._old.subject, self._old.object) if isinstance(e, Named))
        words = end.text.removeprefix(qualifier)
        for earlier in (names.label(each.text) for each in before if not each.key):
            words = words.removeprefix(earlier) if words == end.text else words
        text = names.joined([qualifier, words.strip()])
        if is_known:
            return replace(end, text=text, is_corrected=end.is_corrected or text != end.text)
        return replace(
            end, text=text, key=f"{end.key} {local_name(derived('of', qualifier).value)}"
        )

    def _with_modality(self, subject: End, value: End, modality: str) -> tuple[End, End]:
        if modality not in MODALITIES:
            raise OntokeelError(f"{modality}: a modality is one of {', '.join(MODALITIES)}.")
        ends = [subject, value]
        for at, end in enumerate(ends):
            if isinstance(end, Named) and (iri := self._naming.traits(end.class_iri).modality):
                attributes = dict(end.attributes) | {iri: Value(modality)}
                ends[at] = replace(end, attributes=tuple(attributes.items()), is_corrected=True)
                return ends[0], ends[1]
        raise OntokeelError("Only an act has a modality, and this fact is about none.")

    def _with_attribute(self, end: End, iri: str, value: End) -> End:
        if not isinstance(end, Named) or dict(end.attributes).get(iri, value) == value:
            return end
        attributes = dict(end.attributes) | {iri: value}
        return replace(end, attributes=tuple(attributes.items()), is_corrected=True)

    def _likely_class(self, replaced: Named | None, words: str, role: str) -> str:
        end = RDFS.domain if role == "subject" else RDFS.range
        classes = [*self._schema.classes.values(), *self._steering.roles.values()]
        allowed = [each for each in classes if self._schema.admits(self._predicate, end, each)]
        by_word = self._schema.class_by_head_word(words)
        hints = [replaced.class_iri if replaced else None, by_word, *allowed[: len(allowed) == 1]]
        if replaced and not replaced.key:
            hints.insert(0, by_word)
        for hint in filter(None, hints):
            if self._schema.admits(self._predicate, end, hint):
                return hint
        raise OntokeelError(
            f"{words} is new to the graph. Give its class with --{role}-class: "
            f"{', '.join(map(local_name, allowed))}."
        )

    def _class(self, words: str) -> str:
        known = {local_name(iri): str(iri) for iri in self._schema.named(*CLASSES)}
        for name, iri in (known | self._schema.classes).items():
            spellings = (name, iri, *self._schema.wordings(URIRef(iri)))
            if names.key(words) in map(names.key, spellings) and not is_core(iri):
                return iri
        raise OntokeelError(f"{words}: the ontology has no such class.{did_you_mean(words, known)}")

    def _takes_literal(self) -> bool:
        is_same = self._predicate == self._old.predicate and not self._is_new
        declared = (URIRef(self._predicate), URIRef(RDF.type.value), OWL.DatatypeProperty)
        return (
            (is_same and isinstance(self._old.object, Value))
            or declared in self._schema.graph
            or self._predicate == _LABEL.value
        )

    def _value(self, typed: str | None) -> Value:
        old = self._old.object
        text = _checked(getattr(old, "text", "") if typed is None else typed, "object")
        if isinstance(old, Value) and self._predicate == self._old.predicate:
            return replace(old, text=text)
        datatype = self._steering.range_of(self._predicate) or ""
        is_typed = datatype.startswith(PREFIXES["xsd"]) and datatype != XSD.string.value
        return Value(text, datatype if is_typed else None)


_LABEL = ox.NamedNode(RDFS.label)


def _checked(typed: str, role: str) -> str:
    words = " ".join(typed.split())
    if not any(map(str.isalnum, words)) or len(words) > _LONGEST:
        raise OntokeelError(f"Give the {role} in words, of up to {_LONGEST:,} characters.")
    return words
