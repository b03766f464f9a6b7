"""The web workers' listening sockets."""

import errno
import socket

from launcher.console import StartError

BACKLOG = 16384


def listen(host: str, port: int, count: int) -> list[socket.socket]:
    """One socket for each worker, so that the kernel shares connections evenly between them.

    The supervisor keeps them open, so connections wait for a restarting worker instead of failing.
    """
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        # Asking to share the port would succeed even beside another Hubbub, so first ask not to.
        with socket.create_server(address, family=family) as alone:
            address = alone.getsockname()
        return [
            socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True)
            for _ in range(count)
        ]
    except (socket.gaierror, UnicodeError) as error:
        raise StartError(f"No address is known for {host}. Choose another with --host.") from error
    except OSError as error:
        causes = {
            errno.EADDRINUSE: f"Port {port} is already in use. Choose another with --port.",
            errno.EACCES: f"Only root may use port {port}. Choose another with --port.",
            errno.EADDRNOTAVAIL: f"{host} is not this machine. Choose another with --host.",
        }
        raise StartError(causes.get(error.errno or 0, f"Cannot listen: {error}.")) from error
