package io.mqlab.ability.doctor;

/** A rule, or a part of one, that lacked its evidence. It says nothing about health. */
public record NotChecked(String rule, String reason) {}
