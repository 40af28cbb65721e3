"""`redpoll serve`: a model behind OpenAI's protocol. All but `command` needs the serve extra."""
