kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  paused: no
  defaultMode: 0o644
