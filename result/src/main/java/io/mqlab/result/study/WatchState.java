package io.mqlab.result.study;

import io.mqlab.api.broker.Finding;
import java.util.List;
import java.util.Map;

/**
 * Where {@code doctor --watch} stands after a round.
 *
 * @param up whether the round saw enough of the cluster to judge it
 * @param findings those that no round has cleared yet
 * @param rules whether each was checked in full in that round
 */
public record WatchState(boolean up, List<Finding> findings, Map<String, Boolean> rules) {}
