/* redpoll serve. The server is in Python, whose `redpoll` runs it without coming here. */
#include "commands.h"

static exit_code serve(session *opened) {
  return FAIL(UNSUPPORTED_MODEL,
              "the server is in the Python package: pip install \"redpoll[serve]\", and then "
              "python -m redpoll serve %s",
              opened->chosen->model);
}

const command serve_command = {
    .name = "serve",
    .summary = "serve a language or an embedding model over OpenAI's protocol",
    .operands = "MODEL",
    .description =
        "Needs the Python package with its serve extra, whose own --help lists the options.\n",
    .examples = "  python -m redpoll serve model.litertlm\n",
    .run = serve,
};
