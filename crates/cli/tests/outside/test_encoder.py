"""The encoder, with a made-up static model in a folder or on a stand-in for the hub."""

import csv
import json
import shutil
import struct
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from tersely import Tersely

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PRINTING = ["printer", "paper", "toner", "scanner", "drucker"]
ACCESS = ["login", "password", "account", "passkey", "konto"]
TEXTS = [
    "the printer has a paper jam",
    "is the printer toner empty",
    "an order of paper and toner",
    "I reset the login password",
    "my login account is locked",
    "the account password has expired",
]


def write_model(folder, sign=1):
    folder.mkdir(parents=True)
    vocabulary = {word: index for index, word in enumerate(["?", *PRINTING, *ACCESS])}
    model = {"type": "WordLevel", "unk_token": "?", "vocab": vocabulary}
    tokenizer = {"pre_tokenizer": {"type": "Whitespace"}, "model": model}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps({"model_type": "model2vec"}))
    values = [0.01, 0.01] + [sign, 0] * len(PRINTING) + [0, 1] * len(ACCESS)
    table = {"dtype": "F32", "shape": [len(vocabulary), 2], "data_offsets": [0, 4 * len(values)]}
    header = json.dumps({"embeddings": table}).encode()
    numbers = struct.pack(f"<{len(values)}f", *values)
    (folder / "model.safetensors").write_bytes(struct.pack("<Q", len(header)) + header + numbers)


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """Serves both models of `auto`, and gives the paths that were asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    for name in (ENGLISH, MULTILINGUAL):
        write_model(tmp_path / "hub" / name / "resolve/main")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "hub"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    for name in ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN", "HUGGINGFACE_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    (tmp_path / "new.txt").write_text("toner\nscanner\nlogin\npasskey\n")
    yield asked
    server.shutdown()


def assert_goes_by_meaning(done):
    topics = [row["topic"] for row in csv.DictReader(done.stdout.splitlines())]
    assert topics[0] == topics[1] != topics[2] == topics[3]


def test_only_the_flag_downloads_and_the_model_remembers(tersely, hub, tmp_path):
    assert "--encoder auto" in tersely("fit", "texts.txt", "--topics", 2, "--out", "out").stdout
    assert not hub

    done = tersely("fit", "texts.txt", "--topics", 2, "--encoder", "auto", "--out", "out")
    assert f"downloading the encoder {ENGLISH} (1 MB)" in done.stderr
    assert f"all rows with {ENGLISH}" in done.stdout
    hub.clear()
    assert_goes_by_meaning(tersely("predict", "out", "new.txt"))
    tersely("update", "out", "texts.txt")

    shutil.rmtree(tmp_path / "cache")
    for command in ("predict", "update"):
        assert f"--encoder {ENGLISH}" in tersely(command, "out", "new.txt", status=2).stderr
    assert not hub
    assert_goes_by_meaning(tersely("predict", "out", "new.txt", "--encoder", "auto"))


def test_auto_follows_the_language_and_the_amount_of_text(tersely, tmp_path):
    def chosen(texts, encoder, *flags):
        (tmp_path / "own.txt").write_text("\n".join(texts))
        flags = ["--topics", 2, "--encoder", encoder, "--clean", "none", "--json", *flags]
        result = json.loads(tersely("fit", "own.txt", "--out", "out", *flags).stdout)
        return result["encoder"], result["encode"]

    german = ["der Drucker ist nicht mit dem Netz verbunden", "ich kann mich nicht an das Konto"]
    assert chosen(german * 9, "auto") == (MULTILINGUAL, "all")
    assert chosen((TEXTS + german) * 9, "auto") == (MULTILINGUAL, "all")
    assert chosen(TEXTS * 9 + ["打印机卡纸了", "我忘记了密码"] * 2, "auto") == (MULTILINGUAL, "all")
    much = [" ".join([text] * 20) for text in TEXTS] * 800
    assert chosen(much, "auto") == (ENGLISH, "sample")
    assert chosen(much, "auto", "--encode", "all") == chosen(much, ENGLISH) == (ENGLISH, "all")


def test_stored_vectors_need_no_encoder(tersely, hub, tmp_path):
    flags = ["--topics", 2, "--encoder", ENGLISH, "--encode", "sample"]
    tersely("fit", "texts.txt", *flags, "--out", "out")
    shutil.rmtree(tmp_path / "cache")
    hub.clear()
    assert_goes_by_meaning(tersely("predict", "out", "new.txt"))
    assert "no effect" in tersely("update", "out", "texts.txt", "--encoder", ENGLISH).stderr
    assert not hub


def test_a_folder_is_found_again_but_its_path_is_not_in_the_model(tersely, hub, tmp_path):
    write_model(tmp_path / "private/mine")
    write_model(tmp_path / "other", sign=-1)
    tersely("fit", "texts.txt", "--topics", 2, "--encoder", "private/mine", "--out", "out")
    for name in ("model.tersely", "report.html"):
        assert b"private/" not in (tmp_path / "out" / name).read_bytes()
    assert_goes_by_meaning(tersely("predict", "out", "new.txt"))

    (tmp_path / "private").rename(tmp_path / "moved")
    assert "its folder" in tersely("predict", "out", "new.txt", status=2).stderr
    assert "needs" in tersely("predict", "out", "new.txt", "--encoder", "other", status=2).stderr
    assert_goes_by_meaning(tersely("predict", "out", "new.txt", "--encoder", "moved/mine"))
    assert not hub


def test_the_cache_of_the_first_release_is_still_read(tersely, hub, tmp_path):
    write_model(tmp_path / "cache/tersely/models" / ENGLISH.replace("/", "--"))
    tersely("fit", "texts.txt", "--topics", 2, "--encoder", ENGLISH, "--out", "out")
    assert_goes_by_meaning(tersely("predict", "out", "new.txt"))
    assert not hub


def test_python_has_the_encoder_too(tmp_path):
    write_model(tmp_path / "mine")
    for encode in ("all", "sample"):
        model = Tersely(2, encoder=tmp_path / "mine", encode=encode).fit(TEXTS)
        assert model.predict(["scanner", "passkey"]).tolist() == model.labels_[[0, 3]].tolist()


def test_python_says_what_it_downloads_and_does_so_only_when_asked(tmp_path, capsys, hub):
    Tersely(2, encoder="auto").fit(TEXTS).save(tmp_path / "model.tersely")
    assert f"{ENGLISH} (1 MB)" in capsys.readouterr().err
    shutil.rmtree(tmp_path / "cache")
    hub.clear()
    model = Tersely.load(tmp_path / "model.tersely")
    with pytest.raises(ValueError, match="not on this machine"):
        model.predict(["scanner"])
    assert not hub
    assert len(set(model.load_encoder().predict(["scanner", "passkey"]))) == 2
