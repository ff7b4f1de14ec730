#!/usr/bin/env python3
"""Stands in for kubectl and a cluster. Each index of a Job runs the manifest's own command as a local
process, in a folder that stands for the container's root. It refuses what it does not know."""
import base64
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

STATE = Path(os.environ["STAND_IN"])
INDEX = "batch.kubernetes.io/job-completion-index"


def job():
    return json.loads((STATE / "Job.json").read_text())


def container():
    return job()["spec"]["template"]["spec"]["containers"][0]


def working_folder(pod):
    return STATE / pod / container()["workingDir"].lstrip("/")


def pods():
    return {f"{job()['metadata']['name']}-{index}-abcde": index for index in range(job()["spec"]["completions"])}


def start(pod, index, secret):
    volumes = {volume["name"]: volume for volume in job()["spec"]["template"]["spec"]["volumes"]}
    for mount in container()["volumeMounts"]:
        place = STATE / pod / mount["mountPath"].lstrip("/")
        place.mkdir(parents=True)
        if volumes[mount["name"]].get("secret", {}).get("secretName") == secret["metadata"]["name"]:
            for name, value in secret["data"].items():
                (place / name).write_bytes(base64.b64decode(value))
    known = {"$$": "$", "$(JOB_COMPLETION_INDEX)": str(index)}
    command = [re.sub(r"\$\$|\$\(\w+\)", lambda it: known.get(it[0], it[0]), word)
               for word in container()["command"] + container()["args"]]
    wrapper = os.environ.get(f"STAND_IN_WRAPPER_{index}", "").split()
    # A pod has its image's environment, and not that of whoever made the Job.
    environment = {name: value for name, value in os.environ.items()
                   if name in ("PATH", "HOME", "JAVA_HOME", "MQLAB_JAVA_OPTS", "MQLAB_CACHE")}
    with open(STATE / pod / "log", "w") as log:
        process = subprocess.Popen(
            ["sh", "-c", '"$@"; echo $? >"$0.new"; mv "$0.new" "$0"', STATE / pod / "exit", *wrapper, *command],
            cwd=working_folder(pod), env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    (STATE / pod / "pid").write_text(str(process.pid))


def terminate(session):
    # A wrapper such as faketime must end by itself, or it leaves files in /dev/shm.
    for process in Path("/proc").glob("[0-9]*"):
        pid = int(process.name)
        with contextlib.suppress(ProcessLookupError, FileNotFoundError):
            if pid != session and os.getsid(pid) == session and (process / "comm").read_text() != "faketime\n":
                os.kill(pid, signal.SIGTERM)


def describe(pod, index):
    exit_file = STATE / pod / "exit"
    if exit_file.exists():
        code = int(exit_file.read_text())
        phase, ready = "Failed" if code else "Succeeded", False
        state = {"terminated": {"exitCode": code, "reason": "Error" if code else "Completed"}}
    else:
        phase, state = "Running", {"running": {}}
        ready = subprocess.call(container()["readinessProbe"]["exec"]["command"], cwd=working_folder(pod)) == 0
    return {"metadata": {"name": pod, "annotations": {INDEX: str(index)}},
            "status": {"phase": phase,
                       "containerStatuses": [{"name": container()["name"], "ready": ready, "state": state}]}}


with open(STATE / "calls", "a") as calls:
    print(*sys.argv[1:], file=calls)

namespace, verb, *rest = sys.argv[1:]
if verb == "create" and rest[0] == "--filename=-":
    manifest = json.load(sys.stdin)
    assert namespace == "--namespace=" + manifest["metadata"]["namespace"]
    (STATE / (manifest["kind"] + ".json")).write_text(json.dumps(manifest))
    if manifest["kind"] == "Secret":
        for name, number in pods().items():
            start(name, number, manifest)
    print(json.dumps({"metadata": {"uid": "the-jobs-uid"}}))
elif verb == "get" and rest[0] == "pods":
    label, value = rest[1].removeprefix("--selector=").split("=")
    assert job()["spec"]["template"]["metadata"]["labels"][label] == value
    print(json.dumps({"items": [describe(*it) for it in pods().items()]}))
elif verb == "logs":
    with open(STATE / rest[0] / "log") as lines:
        for _ in range(1200):
            ended = (STATE / rest[0] / "exit").exists()
            print(lines.read(), end="", flush=True)
            if ended:
                break
            time.sleep(0.5)
elif verb == "exec" and "cat" in rest and (STATE / "calls").read_text().count(" ".join(rest)) <= int(
        os.environ.get(f"STAND_IN_CUTS_{pods()[rest[0]]}", 0)):
    sys.stdout.buffer.write((working_folder(rest[0]) / rest[-1]).read_bytes()[:-100])
elif verb == "exec":
    sys.exit(subprocess.call(rest[rest.index("--") + 1:], cwd=working_folder(rest[0])))
elif verb == "delete" and rest[:2] == ["job,secret", job()["metadata"]["name"]]:
    for name in pods():
        if not (STATE / name / "exit").exists():
            terminate(int((STATE / name / "pid").read_text()))
elif verb == "delete" and rest[0] == "secret":
    (STATE / "Secret.json").unlink()
else:
    sys.exit("error: unknown command")
