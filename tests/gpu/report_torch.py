"""The report's networks in PyTorch, as its users write them, each as a function without arguments.

Only times are compared, so weights are random, and a strided convolution pads both sides alike.
"""

import torch
from torch.nn import functional

ACTIVATIONS = {0: lambda x: x, 1: functional.relu_, 3: functional.relu6}


def convolution(node, place):
    weights, bias = (place(tensor.value) for tensor in node.inputs[1:])
    is_depthwise = node.op == "DEPTHWISE_CONV_2D"
    weights = weights.permute((3, 0, 1, 2) if is_depthwise else (0, 3, 1, 2))
    weights = weights.contiguous(memory_format=torch.channels_last)
    steps = node.options.strideH, weights.shape[-1] // 2, 1, len(weights) if is_depthwise else 1
    return lambda x: functional.conv2d(x, weights, bias, *steps)


def layer(node, place):
    if node.op.endswith("CONV_2D"):
        return convolution(node, place)
    if node.op == "FULLY_CONNECTED":
        weights, bias = (place(tensor.value) for tensor in node.inputs[1:])
        return lambda x: functional.linear(x, weights, bias)
    return {
        "ADD": torch.add,
        "MEAN": lambda x: functional.adaptive_avg_pool2d(x, 1),
        "RESHAPE": lambda x: x.flatten(1),
        "MAX_POOL_2D": lambda x: functional.max_pool2d(x, 3, 2, 1),
    }[node.op]


def classifier(graph, place):
    layers = [(node, layer(node, place)) for node in graph.nodes]
    image = place(graph.inputs[0].value).permute(0, 3, 1, 2)

    def run():
        values = {graph.inputs[0]: image}
        for node, function in layers:
            y = function(*(values[tensor] for tensor in node.inputs if not tensor.is_constant))
            values[node.outputs[0]] = ACTIVATIONS[
                getattr(node.options, "fusedActivationFunction", 0)
            ](y)
        return y

    return run


def encoder(graph, place, layers=6, heads=12):
    tokens = place(graph.inputs[0].value)
    width = tokens.shape[-1]
    block = torch.nn.TransformerEncoderLayer(width, heads, 4 * width, 0, "gelu", batch_first=True)
    network = torch.nn.TransformerEncoder(block, layers, enable_nested_tensor=False)
    network = network.to(tokens.device, tokens.dtype).eval()
    return lambda: network(tokens)


def decoder(sizes, position, place):
    """It attends only to the positions so far, and has joined the weights that share an input."""
    width, depth, heads, groups = sizes.width, sizes.depth, sizes.heads, sizes.key_heads

    def random(*shape):
        return place(torch.randn(shape) / shape[-1] ** 0.5)

    table, scale, cos, sin = (
        random(sizes.vocabulary, width),
        random(width),
        random(depth),
        random(depth),
    )
    shapes = [((heads + 2 * groups) * depth, width), (width, width), (2 * sizes.hidden, width),
              (width, sizes.hidden), (2, 1, groups, position + 1, depth)]  # fmt: skip
    layers = [[random(*shape) for shape in shapes] for _ in range(sizes.layers)]

    def project(x, weights):
        return functional.linear(functional.rms_norm(x, [width], scale, 1e-5), weights)

    def run():
        x = table[5:6]
        for qkv, output, gate_and_up, down, cache in layers:
            rotated, values = (
                project(x, qkv).view(1, -1, 1, depth).split([heads + groups, groups], 1)
            )
            first, second = rotated.chunk(2, -1)
            rotated = rotated * cos + torch.cat([-second, first], -1) * sin
            cache[0, :, :, position:], cache[1, :, :, position:] = rotated[:, heads:], values
            queries = rotated[:, :heads].reshape(1, groups, -1, depth)
            y = functional.scaled_dot_product_attention(queries, cache[0], cache[1])
            x = torch.addmm(x, y.reshape(1, width), output.T)
            gate, up = project(x, gate_and_up).chunk(2, -1)
            x = torch.addmm(x, functional.silu(gate) * up, down.T)
        return project(x, table)

    return run


@torch.inference_mode()
def as_cuda_graph(make, is_half):
    """`make` takes a function that puts an array on the GPU. TF32 is off, as it is in Redpoll."""
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    dtype = torch.float16 if is_half else torch.float32
    run = make(lambda array: torch.as_tensor(array).to("cuda", dtype))
    side, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            run()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph):
        run()

    # The graph holds only the addresses of the weights, which `run` keeps alive.
    def replay(_weights=run):
        graph.replay()
        torch.cuda.synchronize()

    return replay
