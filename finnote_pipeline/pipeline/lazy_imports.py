"""Put off importing a library that another imports at once, and hardly ever uses."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any


def import_on_first_use(*names: str) -> None:
    for name in names:
        sys.modules.setdefault(name, _Deferred(name))


class _Deferred(ModuleType):
    """importlib's LazyLoader would not do: the import statement itself looks at the module, and so loads it."""

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__") and attribute != "__path__":  # __path__ is asked for to import a part of it
            raise AttributeError(attribute)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), attribute)
