package dev.querytab.app.web;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.app.auth.Authenticator;
import dev.querytab.ingest.collect.Collector;
import jakarta.inject.Singleton;

/** For the page resources, until they inject these beans themselves. */
@Singleton
record Server(CostData costData, Collector collector, Authenticator signIn) {}
