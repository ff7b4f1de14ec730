package io.mqlab.ability.doctor;

import java.util.function.BiConsumer;

/**
 * A named, pure function of a snapshot: it contacts nothing, and reads no clock.
 *
 * @param <S> the plug-in's snapshot
 */
public record Rule<S>(String name, BiConsumer<S, RuleOutput> check) {}
