"""Makes the small networks in this folder, and what onnxruntime and tokenizers give for them.

    python make.py        # needs numpy, onnx, onnxruntime and tokenizers

The weights are random. The graphs use the operators that PyTorch's exporter gives such layers.
"""
import json

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from tokenizers import BertWordPieceTokenizer

FLOAT, INT = TensorProto.FLOAT, TensorProto.INT64
rng = np.random.default_rng(1)


class Graph:
    def __init__(self):
        self.nodes, self.weights = [], []

    def constant(self, value):
        name = f"c{len(self.nodes)}"
        array = np.array(value)
        tensor = numpy_helper.from_array(array.astype(np.float32 if array.dtype.kind == "f" else np.int64))
        self.nodes.append(helper.make_node("Constant", [], [name], value=tensor))
        return name

    def random(self, *shape):
        self.weights.append(numpy_helper.from_array(rng.normal(0, 0.6, shape).astype(np.float32), f"w{len(self.weights)}"))
        return self.weights[-1].name

    def op(self, kind, *inputs, name=None, **attributes):
        inputs = [x if isinstance(x, str) else self.constant(x) for x in inputs]
        self.nodes.append(helper.make_node(kind, inputs, [name or f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def linear(self, x, inputs, outputs, name=None):
        return self.op("Add", self.random(outputs), self.op("MatMul", x, self.random(inputs, outputs)), name=name)

    def save(self, path, inputs, outputs, opset=17):
        describe = lambda values: [helper.make_tensor_value_info(*v) for v in values]
        graph = helper.make_graph(self.nodes, path, describe(inputs), describe(outputs), self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=9)
        onnx.checker.check_model(model)
        onnx.save(model, path)
        return onnxruntime.InferenceSession(path)


def mlp():
    g = Graph()
    h = g.op("Relu", g.op("Gemm", "x", g.random(8, 3), g.random(8), transB=1), name="hidden")
    h = g.op("LeakyRelu", g.linear(g.op("Dropout", h), 8, 8), alpha=0.2)
    h = g.op("Sigmoid", g.linear(g.op("Gelu", g.linear(h, 8, 8)), 8, 8))
    g.op("LogSoftmax", g.linear(h, 8, 4), axis=1, name="y")
    return g.save("mlp.onnx", [("x", FLOAT, ["rows", 3])], [("y", FLOAT, ["rows", 4]), ("hidden", FLOAT, ["rows", 8])], opset=20)


def lstm():
    g = Graph()
    batch = g.op("Unsqueeze", g.op("Gather", g.op("Shape", "x"), 0, axis=0), [0])
    zeros = g.op("Expand", [[[0.0] * 5]] * 2, g.op("Concat", [2], batch, [5], axis=0))
    h = g.op("LSTM", g.op("Transpose", "x", perm=[1, 0, 2]), g.random(2, 20, 3), g.random(2, 20, 5), g.random(2, 40), "", zeros, zeros,
             direction="bidirectional", hidden_size=5)
    h = g.op("Reshape", g.op("Transpose", h, perm=[0, 2, 1, 3]), [0, 0, -1])
    g.linear(g.op("Transpose", h, perm=[1, 0, 2]), 10, 4, name="y")
    return g.save("lstm.onnx", [("x", FLOAT, ["n", "t", 3])], [("y", FLOAT, ["n", "t", 4])])


def steps_first():
    g = Graph()
    h = g.op("LSTM", "x", g.random(1, 16, 3), g.random(1, 16, 4), g.random(1, 32), hidden_size=4)
    g.op("Softmax", g.op("Squeeze", h, [1]), axis=-1, name="y")
    return g.save("steps-first.onnx", [("x", FLOAT, ["t", "n", 3])], [("y", FLOAT, ["t", "n", 4])])


def gru():
    g = Graph()
    g.op("GRU", "x", g.random(1, 6, 3), g.random(1, 6, 2), hidden_size=2, name="y")
    g.save("gru.onnx", [("x", FLOAT, ["t", "batch", 3])], [("y", FLOAT, ["t", 1, "batch", 2])])


def bert(vocabulary, positions, tags, width=8, heads=2):
    g = Graph()
    norm = lambda x: g.op("LayerNormalization", x, g.random(width), g.random(width), axis=-1, epsilon=1e-12)
    length = g.op("Unsqueeze", g.op("Gather", g.op("Shape", "input_ids"), 1, axis=0), [0])
    places = g.op("Slice", [list(range(positions))], [0], length, [1], [1])
    h = g.op("Add", g.op("Gather", g.random(vocabulary, width), "input_ids"), g.op("Gather", g.random(2, width), "token_type_ids"))
    h = norm(g.op("Add", h, g.op("Gather", g.random(positions, width), places)))
    mask = g.op("Cast", g.op("Unsqueeze", g.op("Unsqueeze", "attention_mask", [1]), [2]), to=FLOAT)
    mask = g.op("Mul", g.op("Sub", 1.0, mask), -3.4028234e38)
    for _ in range(2):
        split = lambda perm: g.op("Transpose", g.op("Reshape", g.linear(h, width, width), [0, 0, heads, width // heads]), perm=perm)
        scores = g.op("Div", g.op("MatMul", split([0, 2, 1, 3]), split([0, 2, 3, 1])), (width / heads) ** 0.5)
        found = g.op("MatMul", g.op("Softmax", g.op("Add", scores, mask), axis=-1), split([0, 2, 1, 3]))
        found = g.op("Reshape", g.op("Transpose", found, perm=[0, 2, 1, 3]), [0, 0, width])
        h = norm(g.op("Add", h, g.linear(found, width, width)))
        wide = g.linear(h, width, 2 * width)
        wide = g.op("Mul", g.op("Mul", wide, g.op("Add", g.op("Erf", g.op("Div", wide, 2 ** 0.5)), 1.0)), 0.5)
        h = norm(g.op("Add", h, g.linear(wide, 2 * width, width)))
    g.linear(h, width, tags, name="logits")
    inputs = [(name, INT, ["batch", "pieces"]) for name in ("input_ids", "attention_mask", "token_type_ids")]
    return g.save("bert.onnx", inputs, [("logits", FLOAT, ["batch", "pieces", tags])])


lengths = [5, 1, 7, 5]
x = rng.normal(size=(sum(lengths), 3)).round(2).astype(np.float32)
sequences = np.split(x, np.cumsum(lengths)[:-1])
outputs = dict(zip(["mlp.onnx", "mlp.onnx:hidden"], mlp().run(None, {"x": x})))
for name, session, axis in ("lstm.onnx", lstm(), 0), ("steps-first.onnx", steps_first(), 1):
    outputs[name] = np.concatenate([session.run(None, {"x": np.expand_dims(s, axis)})[0].squeeze(axis) for s in sequences])
gru()

vocabulary = "[PAD] [UNK] [CLS] [SEP] the un ##able ##aff ##s play ##ing in paris cafe . , ' - $ 3 ##5 北 京 a ##a ann".split()
tags = "O B-PER I-PER B-LOC I-LOC".split()
sentences = [s.split() for s in ("Ann plays in Paris .", "unaffable CAFÉS , playing's un-able $3.35 北京 playx ¿a", "the")]
open("vocab.txt", "w").write("\n".join(vocabulary) + "\n")
json.dump({"id2label": dict(enumerate(tags)), "max_position_embeddings": 32}, open("config.json", "w"))
session, rows = bert(len(vocabulary), 32, len(tags)), []
for sentence in sentences:
    pieces = BertWordPieceTokenizer("vocab.txt").encode(sentence, is_pretokenized=True)
    feed = {"input_ids": [pieces.ids], "attention_mask": [pieces.attention_mask], "token_type_ids": [pieces.type_ids]}
    logits = session.run(None, {name: np.array(value) for name, value in feed.items()})[0][0]
    rows += [logits[pieces.word_ids.index(word)] for word in range(len(sentence))]
outputs["bert.onnx"] = np.array(rows)

flat = lambda array: array.astype(float).round(6).ravel().tolist()
json.dump({"runtime": onnxruntime.__version__, "lengths": lengths, "input": flat(x), "sentences": sentences,
           "outputs": {name: flat(y) for name, y in outputs.items()}}, open("expected.json", "w"), ensure_ascii=False)
