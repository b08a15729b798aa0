# A function is typed, its slow part is pointed out, and it changes into a faster one.
extends: ../_flat.yaml
background: {top: "#5a4bd8", bottom: "#1b2140"}
layers:
  editor:
    code:
      text: |
        def load_users(ids):
            users = []
            for id in ids:
                users.append(fetch(f"/users/{id}"))
            return users
    title: users.py
    line_numbers: true
    width: 84%
    shadow: true
    enter: {type: {duration: 2.5}}
    steps:
      - {at: 3, highlight: {lines: [3, 4]}, label: One request at a time}
      - at: 5
        duration: 1.1
        code:
          text: |
            async def load_users(ids):
                requests = [fetch(f"/users/{id}") for id in ids]
                users = await asyncio.gather(*requests)
                return users
      - {at: 6.8, highlight: {find: await asyncio.gather(*requests)}, label: All at once}
