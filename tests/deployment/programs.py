"""The programs that deploy Jurybox, from where `.ci/run` puts them or else from PATH."""

import os
import shutil
from pathlib import Path

from tests.support.needs import missing

ROOT = Path(__file__).parents[2]
PATH = f"{ROOT / '.ci/tools/bin'}:{os.environ['PATH']}:/usr/sbin"
CONDA = "micromamba install --channel conda-forge"
INSTALLED_BY = {
    "docker-compose": f"{CONDA} docker-compose",
    "etcd": f"{CONDA} etcd",
    "helm": f"{CONDA} kubernetes-helm",
    "kube-apiserver": f"{CONDA} kubernetes-server",
    "kube-controller-manager": f"{CONDA} kubernetes-server",
    "kubectl": f"{CONDA} kubernetes-client",
    "nats-server": "apt-get install nats-server",
    "openssl": "apt-get install openssl",
    "promtool": "apt-get install prometheus",
}


def program(name):
    return shutil.which(name, path=PATH) or missing(name, INSTALLED_BY[name])
