SELECT EXISTS (FROM inexact_queries) OR EXISTS (FROM former_keys WHERE dimension = 'fingerprint')
