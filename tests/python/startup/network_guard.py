"""Records and blocks the network use of the process that imports it. $NETWORK_LOG names the log file."""

import json
import os
import socket
import sys

SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
LOG = os.open(os.environ["NETWORK_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def record(event, detail):
    os.write(LOG, f"{json.dumps([event, detail])}\n".encode())


def guard(event, arguments):
    # A server looks up the loopback address in order to listen on it, which asks no one.
    is_lookup = event in LOOKUPS and arguments[0] != "127.0.0.1"
    if is_lookup or (event in SENDS and arguments[0].family != socket.AF_UNIX):
        record(event, repr(arguments[0] if is_lookup else arguments[1]))
        raise PermissionError(f"{event} is blocked")


record("started", " ".join(sys.orig_argv))
sys.addaudithook(guard)
