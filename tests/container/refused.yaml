# Only namespaces isolation has System V semaphores.
tests:
  - { name: semaphores, binary: ../bin/facilities, args: [semaphores] }
