"""OAI-PMH 2.0, by which harvesters collect the descriptions."""
