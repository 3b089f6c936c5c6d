"""The encoder's first download, from a hub of our own that breaks off."""

import hashlib
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from extractors.neural.card import Card
from extractors.neural.checkpoint import TOKENIZER, WEIGHTS, encoder_file
from extractors.opening import BUNDLED_MODELS


def test_a_download_that_breaks_off_leaves_nothing_that_is_taken_for_whole(project):
    encoder = Card.read(BUNDLED_MODELS / "flight-control").recipe.encoder
    files = {name: encoder_file(encoder, name).read_bytes() for name in (TOKENIZER, WEIGHTS)}

    class Hub(BaseHTTPRequestHandler):
        is_broken = True

        def do_HEAD(self):
            content = files.get(self.path.rpartition("/")[2])
            self.send_response(404 if content is None else 200)
            self.send_header("Content-Length", len(content or b""))
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", json.dumps(hashlib.sha256(self.path.encode()).hexdigest()))
            self.end_headers()
            return content or b""

        def do_GET(self):
            if Hub.is_broken and "Range" in self.headers:
                self.send_error(403)
                return
            content = self.do_HEAD()
            self.wfile.write(content[: 2**24] if Hub.is_broken else content)

        def log_message(self, *_):
            pass

    project.write("a.txt", "The hydraulic actuator drives the rudder.")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        cache = str(project.folder / "cache")
        places = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": cache}
        done = project.run("extract", "a.txt", "--domain", "flight-control", **places)
        assert done.code == 2 and "could not be downloaded" in done.err
        assert not project.graph.store.exists()
        Hub.is_broken = False
        assert project.run("extract", "a.txt", "--domain", "flight-control", **places).code == 0
        hub.shutdown()
    assert project.facts() == {"hydraulic actuator drive rudder"}
