# What the API page says of each argument. A name is looked up under its owner, and then under `anywhere`.
results: [Run, Study]  # classes that a user receives, and does not make
internal: [react, pose, frames, place, say, of, representation, breeding, rules, layout, encoding_of]
anywhere: {}
