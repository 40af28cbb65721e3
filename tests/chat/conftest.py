from harness.package import redpoll  # noqa: F401
