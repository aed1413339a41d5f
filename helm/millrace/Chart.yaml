apiVersion: v2
name: millrace
description: A Kubernetes operator that runs stream processing jobs on its own engine.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
