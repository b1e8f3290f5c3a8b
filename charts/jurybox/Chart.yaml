apiVersion: v2
name: jurybox
description: Tells a team whether its LLM application is good enough to release.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
keywords: [llm, evaluation]
