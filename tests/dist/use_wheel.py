"""use_wheel.py DIGITS_MODEL: uses an installed package, on any system, and prints the digits read."""

import ctypes
import importlib.util
import json
import lzma
import pickle
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import redpoll

source = Path(sys.argv[1])
path = shutil.copy(source, "чечётка 🐦.tflite")
lines = source.with_name("held_out.txt").read_text().splitlines()
samples = np.array([line.split() for line in lines if line and line[0] != "#"], int)

model = redpoll.load(path, threads=2, weight_cache="紅雀/weights")
(info,) = model.inputs().values()
pictures = np.round(samples[:, 1:] / 16 / info.scale + info.zero_point).clip(-128, 127)
pictures = pictures.astype("i1").reshape(-1, *info.shape)
assert [model(each).argmax() for each in pictures] == list(samples[:, 0])
assert (pickle.loads(pickle.dumps(model))(pictures[0]) == model(pictures[0])).all()

interpreter = redpoll.Interpreter(model_path=path)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], pictures[1])
interpreter.invoke()
scores = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
assert (scores == model(pictures[1])).all()

reader = redpoll.task(path, labels=list("0123456789"), mean=0, std=255)
ink = (samples[:, 1:] * 255 // 16).astype("u1").reshape(-1, 8, 8)
assert [int(reader(each)[0].label) for each in ink] == list(samples[:, 0])

bundle = source.parents[2] / "tests/python/bundles/llama.litertlm.xz"
turn = json.loads(bundle.with_name("llama.json").read_text())[0][0]
chat = redpoll.chat(lzma.decompress(bundle.read_bytes()), max_tokens=len(turn["tokens"]))
assert chat.send(turn["user"]).tokens == turn["tokens"]
assert (Path(redpoll.__file__).parent / "_serve/page/index.html").exists()

assert ctypes.CDLL(str(redpoll.tflite_library())).TfLiteVersion
assert (redpoll.include_dir() / "redpoll/redpoll.h").exists()
program = Path(sysconfig.get_path("scripts")) / "redpoll"
assert b"CONV_2D" in subprocess.check_output([program, "inspect", path])
assert subprocess.run([program, "inspect", "no model"], capture_output=True).returncode == 3

Path("é.pgm").write_bytes(b"P5 8 8 255\n" + ink[3].tobytes())
done = subprocess.run([program, "run", path, "é.pgm", "--top=1"], capture_output=True)
if importlib.util.find_spec("PIL"):
    assert f"class {samples[3, 0]}".encode() in done.stdout, done.stderr
    print("read a picture")
else:
    assert b"redpoll[media]" in done.stderr, done.stderr
print("read", len(samples), "digits")
