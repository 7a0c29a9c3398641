"""Writes a model compiled by Tracr in the format that tczero reads.

    from export_tracr import export
    export(compiling.compile_rasp_to_model(program, vocab, max_seq_len), "model.safetensors")

Run as a script, it compiles the parity of 20 bits and writes parity.safetensors.
It needs only what Tracr needs. See docs/transformers.md.
"""

import json
import struct

import haiku as hk
import jax
import numpy as np


def export(model, path, name="model", description="", undefined_prefix=0, mlp_exactness=100):
    """Writes the result of compile_rasp_to_model to path.

    undefined_prefix is the number of leading positions at which the program has no value.
    mlp_exactness is only recorded: give what you gave the compiler.
    """
    config, tokens = model.model_config, model.input_encoder
    if config.activation_function is not jax.nn.relu:
        raise ValueError("tczero reads only models with ReLU activations")
    renamed = {tokens.bos_token: "BOS", tokens.pad_token: "PAD"}
    vocab = [renamed.get(token, token) for token in _by_id(tokens)]
    if vocab.count("BOS") != 1 or vocab.count("PAD") != 1:
        raise ValueError('the tokens "BOS" and "PAD" are reserved: rename yours')

    tensors = {f"{module}/{key}": value for module, values in model.params.items() for key, value in values.items()}
    tensors["unembed"] = _unembedding(model)
    categorical = hasattr(model.output_encoder, "encoding_map")
    settings = {
        "version": 1,
        "name": name,
        "description": description,
        "num_layers": config.num_layers,
        "num_heads": config.num_heads,
        "key_size": config.key_size,
        "mlp_hidden_size": config.mlp_hidden_size,
        "causal": config.causal,
        "activation": "relu",
        "layer_norm": config.layer_norm,
        "bos": "BOS",
        "pad": "PAD",
        "input_vocab": vocab,
        "output_values": _by_id(model.output_encoder) if categorical else "numerical",
        "max_seq_len": len(tensors["pos_embed/embeddings"]) - 1,
        "mlp_exactness": mlp_exactness,
        "undefined_prefix": undefined_prefix,
        "residual_labels": model.residual_labels,
    }
    _write_safetensors(path, tensors, {"tczero": json.dumps(settings, allow_nan=False)})


def _by_id(encoder):
    """Lists an encoder's values by id. A tuple becomes "a,b,c", which the option fields splits."""

    def plain(value):
        if isinstance(value, tuple):
            return ",".join(part if isinstance(part, str) else json.dumps(part) for part in map(plain, value))
        return value.item() if isinstance(value, np.generic) else value

    return [plain(value) for value in sorted(encoder.encoding_map, key=encoder.encoding_map.get)]


def _unembedding(model):
    """Tracr keeps this matrix out of the parameters, so apply it to the identity."""
    width = len(model.residual_labels)
    unembed = hk.transform(lambda x: model.get_compiled_model().unembed(x, use_unembed_argmax=False))
    return np.reshape(unembed.apply(model.params, None, np.eye(width)), (width, -1))


def _write_safetensors(path, tensors, metadata):
    arrays = {name: np.asarray(tensors[name], dtype="<f4") for name in sorted(tensors)}
    header, offset = {"__metadata__": metadata}, 0
    for name, array in arrays.items():
        header[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": [offset, offset + array.nbytes]}
        offset += array.nbytes
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with open(path, "wb") as file:
        file.write(struct.pack("<Q", len(text)) + text)
        for array in arrays.values():
            file.write(array.tobytes())


if __name__ == "__main__":
    from tracr.compiler import compiling
    from tracr.rasp import rasp

    ones = rasp.SelectorWidth(rasp.Select(rasp.tokens, rasp.tokens, lambda key, query: key == 1))
    parity = rasp.Map(lambda count: count % 2, ones)
    compiled = compiling.compile_rasp_to_model(parity, vocab={0, 1}, max_seq_len=20, mlp_exactness=1000)
    export(compiled, "parity.safetensors", name="parity", mlp_exactness=1000)
