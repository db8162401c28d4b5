"""Serving the page to this computer alone."""

import logging
import os
import socket
import threading
import webbrowser
from contextlib import suppress

from waitress.server import create_server

from centrosum.errors import InputError
from centrosum.review.app import create_app
from centrosum.review.guard import LOOPBACK, Guard
from centrosum.review.studies import Studies


def listen(port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"port {port}: {cause}; name another, or leave --port out") from None


def serve(studies: Studies, listener: socket.socket, opens_browser: bool) -> None:
    """Until Ctrl-C."""
    guard = Guard(create_app(studies))
    # One request at a time, so that a model is never run by two threads. The others wait.
    server = create_server(guard, sockets=[listener], threads=1)
    logging.getLogger("waitress").setLevel(logging.ERROR)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{guard.token}/"
    with suppress(KeyboardInterrupt):
        print(address, flush=True)
        if opens_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.run()
