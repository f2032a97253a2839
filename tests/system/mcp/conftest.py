from tests.support.shared_home import phone, shared_home  # noqa: F401
