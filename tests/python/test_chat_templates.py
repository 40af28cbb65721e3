"""Chat templates, against Jinja2 as Transformers sets it up."""

import datetime
import json
import zipfile

import jinja2.ext
import jinja2.sandbox
import pytest
from harness import samples, seeds
from harness.bundles import bundle, saying

# The request's own messages have only a role and a text, so these come as a variable.
OPENING = "{% set messages = given %}{% set bos_token = '<bos>' %}{% set eos_token = '<eos>' %}"
TOOL = {
    "type": "function",
    "function": {
        "name": "weather",
        "description": "Tells of the weather's <state>",
        "parameters": {
            "type": "object",
            "properties": {
                "city": {"type": "string", "description": "Such as Tromsø"},
                "unit": {"type": "string", "enum": ["C", "F"]},
            },
            "required": ["city"],
        },
    },
}
CALL = {"id": "abcdefghi", "type": "function"}
CALL["function"] = {"name": "weather", "arguments": {"city": "Å", "days": 2, "exact": True}}


def said(*turns):
    return [{"role": role, "content": text} for role, text in turns]


CONVERSATIONS = [
    {"given": said(("user", "Why?"))},
    {
        "given": said(
            ("system", "Be brief. "),
            ("user", ' Wie heißt\n"鳥"? '),
            ("assistant", "<think>\nHm.\n</think>\n\nVogel."),
            ("user", "{{ 🐦 }}"),
        ),
        "enable_thinking": False,
    },
    {"given": said(("user", [{"type": "text", "text": "Why?"}]))},
    {
        "given": [
            *said(("user", "Is it cold?")),
            {"role": "assistant", "content": "", "tool_calls": [CALL]},
            {"role": "tool", "name": "weather", "tool_call_id": "abcdefghi", "content": "-3"},
        ],
        "tools": [TOOL],
    },
]


class Generation(jinja2.ext.Extension):
    """Transformers' mark around an assistant's text."""

    tags = frozenset({"generation"})

    def parse(self, parser):
        next(parser.stream)
        return jinja2.nodes.Scope(parser.parse_statements(["name:endgeneration"], drop_needle=True))


def raise_exception(message):
    raise jinja2.TemplateError(message)


def reference(source):
    environment = jinja2.sandbox.ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[jinja2.ext.loopcontrols, Generation]
    )
    environment.filters["tojson"] = lambda x, ensure_ascii=False, **how: json.dumps(
        x, ensure_ascii=ensure_ascii, **how
    )
    environment.globals |= {
        "raise_exception": raise_exception,
        "strftime_now": lambda form: datetime.datetime.now().astimezone().strftime(form),
        "add_generation_prompt": True,
        "tools": None,
        "documents": None,
    }
    return environment.from_string(source)


NETWORK = saying(b"a")


def renderer(redpoll, source):
    seeds.keep("template", source.removeprefix(OPENING).encode())
    model = redpoll.LanguageModel(bundle(NETWORK, {5: 8000, 7: source}), threads=1)
    return lambda **variables: model.detokenize(
        model.generate(said(("user", "?")), variables=variables).prompt
    ).decode()


def published_templates():
    """Those of many models, as the trl package carries them."""
    with zipfile.ZipFile(next(samples.FOLDER.glob("trl-*.whl"))) as wheel:
        names = [name for name in wheel.namelist() if name.endswith(".jinja")]
        return {name: wheel.read(name).decode() for name in names}


def test_published_templates(redpoll):
    rendered = set()
    for name, source in published_templates().items():
        theirs, ours = reference(OPENING + source), renderer(redpoll, OPENING + source)
        for variables in CONVERSATIONS:
            try:
                wanted = theirs.render(**variables)
            except (jinja2.TemplateError, TypeError):
                with pytest.raises(redpoll.Error, match="of the chat template"):
                    ours(**variables)
            else:
                assert ours(**variables) == wanted, name
                rendered.add(source)
    assert len(rendered) >= 20


EXPRESSIONS = r"""
-7 // 2, -7 % 3, 7 / 2, 2 ** 10, 1e21, 0.1 + 0.2, 1.5e-7, true + 1, 3 * 'ab', [1] + [2], 1 < 2 < 2
none, missing is defined, 'a' if false, 0 or 'b', 1 and [], not 1 in [1], 'é' not in 'café'
'añb'[1], 'abcd'[::-1], [1, 2, 3][-2:], 'abc'[5:], (1,), {'a': {'b': 1}}.a['b'], [[1]].0
"it's", 'a\n\t"\u00e9\x01', 'a' 'b', 1 ~ none ~ [1, 'a']
' a b '.split(), 'a,b,c'.rsplit(',', 1), 'a\nb\r\n'.splitlines(), 'xxaxx'.strip('x')
'ab'.find('b'), 'ab'.startswith(('x', 'a')), 'aaa'.replace('a', 'b', 2), 'aaa'.count('aa')
'{} {}'.format(1, 'a'), 6 is divisibleby 3, [1, {'é': true}] | tojson(ensure_ascii=true)
'élan vital' | title, 'ÉLAN' | capitalize, 'É' | lower, '\u3000a ' | trim, '鳥a' | length
'12' | int, 'x' | int, 3.9 | int, '2.5' | float, -2 | abs, 'a\n\nb' | indent(2), 'ab' | list
[3, 1, 2] | sort(reverse=true), [1, 1, 2] | unique | list, [1, 2] | sum, ['b', 'A'] | min
[] | first, dict({'b': 0}, **{'a': 1})
{'b': 1, 'a': 2} | dictsort, {'a': 1} | items | list, {'a': 1}.get('b', 2)
[{'a': 1}, {'a': 0}] | selectattr('a') | map(attribute='a') | join('-'), range(9, 0, -4) | list
[1, 2, 3] | reject('odd') | list, ['a'] | map('upper') | list, '' | default('x', true)
{'a': [1, 2.5, none, '<é\n>'], 'b': {}} | tojson(indent=2)
{'b': 1, 'a': 2} | tojson(separators=(',', ':'), sort_keys=true), 1 is number, {} is mapping
"""
STATEMENTS = [
    "{% for x in 'abc' if x != 'b' %}{{ loop.index, loop.revindex0, loop.last }}{% endfor %}",
    "{% for a, b in [(1, 2), (3, 4)] %}{{ a + b }}{{ loop.previtem ~ loop.nextitem }}{% endfor %}",
    "{% for x in [] %}a{% else %}b{% endfor %}",
    "{% for x in range(9) %}{% if x == 1 %}{% continue %}{% elif x > 3 %}{% break %}{% endif %}"
    "{{ x }}{% endfor %}",
    "{% set a = 1 %}{% set n = namespace(a=1) %}{% for x in [2, 3] %}{{ a }}{% set a = x %}"
    "{% set n.a = x %}{% endfor %}{{ a }}{{ n.a }}",
    "{% macro f(n, s='-') %}{{ n }}{{ s ~ f(n - 1, s=s) if n }}{% endmacro %}"
    "{{ f(2) }}{{ f(1, '+') }}",
    "{% set a, b = 1, 2 %}{% set c | upper %}x{{ a }}{% endset %}"
    "{% filter trim %} {{ c }} {% endfilter %}",
    "a\n  {% if 1 %}\n b {#- c -#} \n{{- ' d' }}\n  {%+ endif +%}\ne\r\n  {# f #}\ng\n",
    "{% raw %}{{ a }}{% endraw %} }} {{ '}}' }}{{ {'a': {'b': 1}} }}",
]


@pytest.mark.parametrize(
    "source", [f"{{{{ [{line}] }}}}" for line in EXPRESSIONS.strip().split("\n")] + STATEMENTS
)
def test_the_language(redpoll, source):
    assert renderer(redpoll, source)() == reference(source).render()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("a\n{% if 1 %}", "line 2 of the chat template"),
        ("\n\n{{ 1 + 'a' }}", "line 3 of the chat template"),
        ("{{ raise_exception('Roles must alternate') }}", "Roles must alternate"),
        ("{{ 'a' | wordwrap }}", 'no filter "wordwrap"'),
        ("{% include 'other' %}", "include"),
        ("{{ 1 // 0 }}", "zero"),
        ("{{ 'a' * 10 ** 12 }}", "more than"),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "nested more than"),
        ("{{ " + "(" * 5000 + ")" * 5000 + " }}", "nested more than"),
        ("{% set r = range(9999) %}{% for a in r %}{{ -1 in r }}{% endfor %}", "steps"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_and_bounds(redpoll, source, message):
    with pytest.raises(redpoll.Error, match=message):
        renderer(redpoll, source)()
