package io.mqlab.ability.model;

import java.util.Map;

/**
 * What TLC is to check.
 *
 * @param modules the text of each module by its name, {@code module} among them
 * @param config the text of TLC's configuration
 */
public record Specification(String module, Map<String, String> modules, String config) {}
