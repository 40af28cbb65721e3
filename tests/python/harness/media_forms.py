"""One picture, or one sound, in each of the forms that a file may give it.

PICTURE_FORMS[name](rgb) gives (file bytes, suffix, expected RGB, is_lossy) for a uint8 array of
height x width x 3. The expected pixels differ from `rgb` where the form cannot hold it (grey, a
palette) or is transparent. A lossless form must decode to exactly them. A lossy one comes within
JPEG_TOLERANCE of them in every value, even for noise.

AUDIO_FORMS[name](signal) gives (file bytes, suffix, tolerance) for one second of `signal`, a
function of an array of seconds that stays within -0.9..0.9 and below 3 kHz. Decoded to mono at
16 kHz, all but the first and last 200 samples are within the tolerance of the signal.
"""

import io
import struct
import zlib
from functools import partial
from unittest import mock

import numpy as np
import soundfile
from PIL import ExifTags, Image, ImageFile

JPEG_TOLERANCE = 8

GREY, RGB, PALETTE, GREY_ALPHA, RGB_ALPHA = 0, 2, 3, 4, 6  # PNG's colour types

# The first column and row of each pass of an interlaced PNG, and its steps.
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]

# What a camera does to the upright picture when it records each EXIF orientation.
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def _grey(rgb):
    return np.asarray(Image.fromarray(rgb).convert("L"))


def _grey_as_rgb(grey):
    return np.dstack([grey] * 3).astype(np.uint8)


def _over_white(rgb, alpha):
    share = alpha[..., None] / 255
    return np.rint(rgb * share + 255 * (1 - share)).astype(np.uint8)


def _alpha_ramp(rgb):
    height, width = rgb.shape[:2]
    return np.linspace(0, 255, height * width).astype(np.uint8).reshape(height, width)


def _stored(rgb, orientation):
    image = Image.fromarray(rgb)
    return image.transpose(STORED_AS[orientation]) if orientation in STORED_AS else image


def _exif(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif.tobytes()


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _png_row(samples, depth):
    bits = samples.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
    return b"\0" + np.packbits(bits).tobytes()


def _png(samples, colour, depth=8, interlaced=False, before=b"", after=b""):
    """Pillow writes no interlacing, 16-bit colour or 2-bit grey. The chunks go around IDAT."""
    height, width = samples.shape[:2]
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(_png_row(row, depth) for part in passes if part.size for row in part)
    header = _chunk(
        b"IHDR", struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    )
    pixels = _chunk(b"IDAT", zlib.compress(rows))
    return b"\x89PNG\r\n\x1a\n" + header + before + pixels + after + _chunk(b"IEND", b"")


def _widened(samples, depth):
    """At 16 bits the two bytes differ, so that taking the wrong one shows."""
    return samples if depth == 8 else samples.astype(int) * 256 + (255 - samples)


def _png_rgb(rgb, depth=8, **options):
    return _png(_widened(rgb, depth), RGB, depth, **options), ".png", rgb, False


def _png_grey(rgb, depth=8, **options):
    if depth >= 8:
        grey = _grey(rgb)
        samples = _widened(grey, depth)
    else:
        samples = _grey(rgb) >> (8 - depth)
        grey = samples * (255 // (2**depth - 1))
    return _png(samples, GREY, depth, **options), ".png", _grey_as_rgb(grey), False


def _png_palette(rgb, depth=8, transparent=False):
    image = Image.fromarray(rgb).quantize(2**depth)
    indices, colours = np.asarray(image), np.array(image.getpalette(), np.uint8).reshape(-1, 3)
    chunks = _chunk(b"PLTE", colours.tobytes())
    alphas = np.full(len(colours), 255, np.uint8)
    if transparent:
        alphas = np.linspace(0, 255, len(colours)).astype(np.uint8)
        chunks += _chunk(b"tRNS", alphas.tobytes())
    expected = _over_white(colours[indices], alphas[indices])
    return _png(indices, PALETTE, depth, before=chunks), ".png", expected, False


def _png_alpha(rgb, colour=RGB_ALPHA, depth=8, opaque=False, **options):
    alpha = np.full(rgb.shape[:2], 255, np.uint8) if opaque else _alpha_ramp(rgb)
    samples = rgb if colour == RGB_ALPHA else _grey(rgb)
    expected = _over_white(rgb if colour == RGB_ALPHA else _grey_as_rgb(samples), alpha)
    data = _png(_widened(np.dstack([samples, alpha]), depth), colour, depth, **options)
    return data, ".png", expected, False


def _png_colour_key(rgb, form):
    """The colour of the first pixel is transparent."""
    opaque = form(rgb)[2]
    key = opaque[0, 0, : 3 if form is _png_rgb else 1]
    data = form(rgb, before=_chunk(b"tRNS", key.astype(">u2").tobytes()))[0]
    return data, ".png", _over_white(opaque, 255 * (opaque != key).any(axis=2)), False


def _png_turned(rgb, place):
    chunk = _chunk(b"eXIf", _exif(6).removeprefix(b"Exif\0\0"))
    return _png(np.asarray(_stored(rgb, 6)), RGB, **{place: chunk}), ".png", rgb, False


def _jpeg(image, **options):
    file = io.BytesIO()
    # Pillow must fit a progressive file into one buffer, and its own is too small for noise.
    with mock.patch.object(ImageFile, "MAXBLOCK", 2**16 + 8 * image.width * image.height):
        image.save(file, "JPEG", quality=100, subsampling=0, **options)
    return file.getvalue()


def _jpeg_rgb(rgb, **options):
    return _jpeg(Image.fromarray(rgb), **options), ".jpg", rgb, True


def _jpeg_grey(rgb):
    return _jpeg(Image.fromarray(_grey(rgb))), ".jpg", _grey_as_rgb(_grey(rgb)), True


def _jpeg_turned(rgb, orientation):
    return _jpeg(_stored(rgb, orientation), exif=_exif(orientation)), ".jpg", rgb, True


def _jpeg_stray_bytes(rgb):
    """libjpeg warns of these."""
    data = _jpeg(Image.fromarray(rgb))
    return data.replace(b"\xff\xdb", b"\1\2\3\xff\xdb", 1), ".jpg", rgb, True


def _jpeg_inks(rgb, ycck=False):
    """Pillow inverts what it is given and adds Adobe's marker; YCCK is made of that."""
    light = rgb.max(axis=2, keepdims=True)
    inks = 255 - np.dstack([np.rint(rgb / np.maximum(light, 1) * 255), light]).astype(np.uint8)
    if ycck:
        inks[..., :3] = 255 - np.asarray(Image.fromarray(inks[..., :3]).convert("YCbCr"))
    data = bytearray(_jpeg(Image.frombytes("CMYK", rgb.shape[1::-1], inks.tobytes())))
    marker = data.index(b"\xff\xee\0\x0eAdobe")
    if ycck:
        data[marker + 15] = 2  # the colour transform
    return bytes(data), ".jpg", rgb, True


def _saved(rgb, name, **options):
    file = io.BytesIO()
    Image.fromarray(rgb).save(file, name, **options)
    return file.getvalue(), f".{name.lower()}", rgb, name == "AVIF"


def _turned(rgb, name, **options):
    return *_saved(np.asarray(_stored(rgb, 6)), name, exif=_exif(6), **options)[:2], rgb, False


PICTURE_FORMS = {
    **{name.lower(): partial(_saved, name=name) for name in ("BMP", "GIF", "TIFF", "PPM")},
    "tiff_lzw": partial(_saved, name="TIFF", compression="tiff_lzw"),
    "tiff_orientation_6": partial(_turned, name="TIFF"),
    "webp": partial(_saved, name="WEBP", lossless=True),
    "webp_orientation_6": partial(_turned, name="WEBP", lossless=True),
    "avif": partial(_saved, name="AVIF", quality=100, subsampling="4:4:4"),
    "png": _png_rgb,
    "png_16_bit": partial(_png_rgb, depth=16),
    "png_interlaced": partial(_png_rgb, interlaced=True),
    "png_linear_gamma": partial(_png_rgb, before=_chunk(b"gAMA", struct.pack(">I", 100000))),
    "png_bad_profile": partial(_png_rgb, before=_chunk(b"iCCP", b"x\0\0" + zlib.compress(b"x"))),
    **{f"png_grey_{depth}_bit": partial(_png_grey, depth=depth) for depth in (1, 2, 4, 8, 16)},
    "png_grey_2_bit_interlaced": partial(_png_grey, depth=2, interlaced=True),
    **{f"png_palette_{depth}_bit": partial(_png_palette, depth=depth) for depth in (1, 2, 4, 8)},
    "png_palette_transparent": partial(_png_palette, transparent=True),
    "png_alpha": _png_alpha,
    "png_alpha_opaque": partial(_png_alpha, opaque=True),
    "png_alpha_16_bit_interlaced": partial(_png_alpha, depth=16, interlaced=True),
    "png_grey_alpha": partial(_png_alpha, colour=GREY_ALPHA),
    "png_colour_key": partial(_png_colour_key, form=_png_rgb),
    "png_grey_colour_key": partial(_png_colour_key, form=_png_grey),
    "png_orientation_6": partial(_png_turned, place="before"),
    "png_orientation_6_after_pixels": partial(_png_turned, place="after"),
    "jpeg": _jpeg_rgb,
    "jpeg_progressive": partial(_jpeg_rgb, progressive=True),
    "jpeg_grey": _jpeg_grey,
    "jpeg_stray_bytes": _jpeg_stray_bytes,
    "jpeg_cmyk_adobe": _jpeg_inks,
    "jpeg_ycck_adobe": partial(_jpeg_inks, ycck=True),
    **{f"jpeg_orientation_{n}": partial(_jpeg_turned, orientation=n) for n in range(1, 9)},
}

# One step of each sample format, since libsndfile may round down.
# A lossy codec promises nothing sample by sample: its figure only tells the sound from another.
SAMPLE_ERROR = {
    "PCM_U8": 2**-7,
    "PCM_16": 2**-15,
    "PCM_24": 2**-23,
    "PCM_32": 2**-31,
    "FLOAT": 0,
    "DOUBLE": 0,
    "VORBIS": 0.05,
    "OPUS": 0.05,
}
FLOAT32_ERROR = 2**-23
RESAMPLING_ERROR = 1e-5


def _sound(signal, container="WAV", subtype="PCM_16", rate=16000, channels=1):
    seconds = np.arange(rate) / rate
    # The channels differ, and only their mean is the signal.
    spread = np.linspace(-0.05, 0.05, channels) if channels > 1 else [0]
    samples = signal(seconds)[:, None] + np.outer(np.sin(2 * np.pi * 300 * seconds), spread)
    file = io.BytesIO()
    options = {"compression_level": 0} if container == "OGG" else {}
    soundfile.write(file, samples, rate, subtype, format=container, **options)
    tolerance = SAMPLE_ERROR[subtype] + FLOAT32_ERROR
    if rate != 16000:
        tolerance = 2 * tolerance + RESAMPLING_ERROR  # the filter adds up the neighbours' errors
    return file.getvalue(), "." + container.lower().removesuffix("ex"), tolerance


def _piped_wav(signal, length):
    """A writer that cannot seek back leaves a stand-in for both lengths."""
    data, suffix, tolerance = _sound(signal)
    header, _, rest = data.partition(b"data")
    stand_in = struct.pack("<I", length)
    return b"RIFF" + stand_in + header[8:] + b"data" + stand_in + rest[4:], suffix, tolerance


AUDIO_FORMS = {
    "wav": _sound,
    "wav_8_bit": partial(_sound, subtype="PCM_U8"),
    "wav_24_bit": partial(_sound, subtype="PCM_24"),
    "wav_32_bit": partial(_sound, subtype="PCM_32"),
    "wav_float": partial(_sound, subtype="FLOAT"),
    "wav_double": partial(_sound, subtype="DOUBLE"),
    "wav_stereo": partial(_sound, channels=2),
    "wav_6_channels": partial(_sound, container="WAVEX", channels=6),
    "wav_8000_hz": partial(_sound, rate=8000),
    "wav_44100_hz": partial(_sound, rate=44100),
    "wav_44100_hz_stereo": partial(_sound, rate=44100, channels=2),
    "wav_48000_hz_float": partial(_sound, subtype="FLOAT", rate=48000),
    "wav_piped_length_0": partial(_piped_wav, length=0),
    "wav_piped_length_2_gib": partial(_piped_wav, length=0x7FFFF000),
    "wav_piped_length_4_gib": partial(_piped_wav, length=0xFFFFFFFF),
    "aiff": partial(_sound, container="AIFF"),
    "flac": partial(_sound, container="FLAC"),
    "flac_24_bit_44100_hz_stereo": partial(
        _sound, container="FLAC", subtype="PCM_24", rate=44100, channels=2
    ),
    "ogg_vorbis": partial(_sound, container="OGG", subtype="VORBIS"),
    "ogg_opus": partial(_sound, container="OGG", subtype="OPUS"),
}
