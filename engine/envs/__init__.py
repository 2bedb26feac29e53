"""Gymnasium environments. Importing this registers them, as `gymnasium.make("engine.envs:ElbowRoom/Pick-v0")` does."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    advice = "the environments need Gymnasium: run `pip install gymnasium`, or install the game with its `gym` extra"
    raise ModuleNotFoundError(f"{error}; {advice}", name=error.name) from None

_EPISODE_STEPS = {"Pick": 100, "Stack": 200, "Toss": 100, "Level": 1440}

for _name, _steps in _EPISODE_STEPS.items():
    gymnasium.register(
        f"ElbowRoom/{_name}-v0",
        entry_point=f"{__name__}.single:ArmEnv",
        vector_entry_point=f"{__name__}.vector:ArmVectorEnv",
        max_episode_steps=_steps,
        kwargs={"task": _name.lower()},
    )
