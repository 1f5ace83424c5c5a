"""Pig alone in Storm, with its default methods.

Prints as JSON the fewest turns, the states, and the seconds that building and solving took.
Usage: with_storm.py GOAL
"""

import json
import sys
import time
from pathlib import Path

import stormpy

if __name__ == "__main__":
    started = time.perf_counter()
    program = stormpy.parse_prism_program(Path(__file__).with_name("pig.prism"))
    fewest_turns = stormpy.parse_property('Rmin=? [F "done"]', program)
    program, properties = stormpy.instantiate_constants(program, {"GOAL": int(sys.argv[1])}, fewest_turns)
    model = stormpy.build_model(program, properties)
    result = stormpy.model_checking(model, properties[0], only_initial_states=True)
    value, seconds = result.get_value(model.initial_states[0]), time.perf_counter() - started
    print(json.dumps({"value": value, "states": model.nr_states, "seconds": seconds}))
