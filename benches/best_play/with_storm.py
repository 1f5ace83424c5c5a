"""Pig alone in Storm, with its default methods, which prove a precision of 1e-6.

Prints the fewest turns, the states, and the seconds that building and solving took. Usage: with_storm.py GOAL
"""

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
    print(result.get_value(model.initial_states[0]), model.nr_states, time.perf_counter() - started)
