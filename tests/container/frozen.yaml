# The container is frozen once `started` is there, and the gate opens only after the wall limit has passed.
tests:
  - name: frozen
    run: touch started; until [ -e /opt/gate/open ]; do sleep 0.05; done; sleep 0.5
    mounts: [/opt/gate]
    limits: { wall: 5s }
