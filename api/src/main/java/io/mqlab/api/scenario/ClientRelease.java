package io.mqlab.api.scenario;

import java.nio.file.Path;
import java.util.List;

/**
 * Another release of the broker's client library than the plug-in's own.
 *
 * @param jars empty until a run is about to begin, and has fetched them
 */
public record ClientRelease(String version, List<Path> jars) {}
