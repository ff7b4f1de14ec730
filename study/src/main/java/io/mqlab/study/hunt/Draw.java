package io.mqlab.study.hunt;

import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.Map;

/**
 * One scenario of the search.
 *
 * @param drawn what it has beyond the user's options, by name
 * @param ingredients what is to be credited with its outcome
 */
record Draw(ScenarioDraft draft, Map<String, String> drawn, List<Object> ingredients) {}
