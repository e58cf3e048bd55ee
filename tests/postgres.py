"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

PASSWORD = "s3cret-合言葉"


def programs():
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return found and Path(found).parent


class Server:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp())
        self._numbers = count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        (self._folder / "password").write_text(PASSWORD, encoding="utf-8")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run("initdb", "--no-sync", "-E", "UTF8", "-U", "lab", "-A", "scram-sha-256", "--pwfile", "password")
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {self.port} -c unix_socket_directories=")

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL)

    def address(self, database):
        return f"postgresql://lab:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"hub{next(self._numbers)}"
        with psycopg.connect(self.address("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.address(name)

    def table_files(self, address):
        with psycopg.connect(address, autocommit=True) as connection:
            connection.execute("CHECKPOINT")
            (number,) = connection.execute("SELECT oid FROM pg_database WHERE datname = current_database()").fetchone()
        return self._folder / "data" / "base" / str(number)

    def close(self):
        self._run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(self._folder)
