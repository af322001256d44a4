DETACH <other>
