package io.mqlab.ability.model;

import java.util.List;
import java.util.Map;

/**
 * What a verdict on a broker's model holds for.
 *
 * @param settings those that the model honours, as they are in force
 * @param bounds such as "2 messages and 3 faults"
 * @param notModelled the names of the user's other settings
 * @param leftOut what the model lacks, whatever the settings
 */
public record ModelScope(
    Map<String, String> settings, String bounds, List<String> notModelled, List<String> leftOut) {}
