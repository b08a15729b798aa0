"""Works out the facts that hold for a whole clip. Each is exact, or errs on the safe side."""
