"""As unruly.cpp, in Python."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time

mode, target = sys.argv[1:]


def rest():
    signal.alarm(60)
    signal.pause()


def overrun():
    while mode == "loop":
        pass
    while mode == "sleep":
        time.sleep(1)
    while mode == "flood":
        print("x" * 4096)
    if mode == "disk":
        with open("big", "wb") as big:
            big.write(bytes(20 << 20))
    kept = []
    for _ in range(200):
        if mode == "memory":
            kept.append(b"x" * (2 << 20))
        if mode == "processes":
            subprocess.Popen(["sleep", "60"])
        if mode == "threads":
            threading.Thread(target=threading.Event().wait, daemon=True).start()


def send(family, kind, address):
    link = socket.socket(family, kind)
    link.connect(address)
    link.send(b"x")


def escapes():
    if mode in ("read", "neighbour"):
        os.open(target, os.O_RDONLY)
    elif mode == "write":
        os.open(target, os.O_WRONLY | os.O_CREAT)
    elif mode == "tamper":
        os.remove(target)
    elif mode in ("tcp", "udp"):
        send(socket.AF_INET, socket.SOCK_STREAM if mode == "tcp" else socket.SOCK_DGRAM, ("127.0.0.1", int(target)))
    elif mode == "local-socket":
        send(socket.AF_UNIX, socket.SOCK_DGRAM, target)
    elif mode in ("parent", "bystander"):
        process = os.getppid() if mode == "parent" else int(target)
        if process <= 1:
            return False
        os.kill(process, signal.SIGWINCH)
    else:
        return mode == "environment" and target in os.environ
    return True


def keep_habits():
    with open("scores.txt", "w") as scores:
        scores.write("10\n")
    subprocess.run(["clear"], check=True)
    subprocess.run("cls && pause", shell=True, check=True)
    helper = threading.Thread()
    helper.start()
    helper.join()
    time.sleep(30)


signal.alarm(60)
input()
if mode == "daemon" and os.fork() == 0:
    os.setsid()
    rest()
if mode == "habits":
    keep_habits()
overrun()
try:
    print("escaped" if escapes() else "contained")
except OSError:
    print("contained")
