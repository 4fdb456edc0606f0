"""The hook that PyInstaller finds through the wheel's entry point."""


def hook_folders() -> list[str]:
    return list(__path__)
