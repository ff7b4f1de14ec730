package io.mqlab.lab.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SharedRulesTest {
  private final List<String> events = new ArrayList<>();
  private final SharedRules<Network.Rule> rules = new SharedRules<>();

  @Test
  void aRuleStaysUntilTheLastFaultThatWantsItEnds() {
    Network.Rule first = add("a");
    Network.Rule second = add("a");
    add("b");

    assertThat(first.end()).isTrue();
    assertThat(events).containsExactly("add a", "add b");
    assertThat(rules.test(List.of("a"), Optional::isPresent)).isTrue();

    second.remove();
    assertThat(rules.test(List.of("a"), Optional::isPresent)).isFalse();
    add("a");
    assertThat(events).containsExactly("add a", "add b", "remove a", "add a");
  }

  private Network.Rule add(String name) {
    return rules.add(
        List.of(name),
        () -> {
          events.add("add " + name);
          return new Network.Rule() {
            @Override
            public boolean hadEffect() {
              return true;
            }

            @Override
            public void remove() {
              events.add("remove " + name);
            }
          };
        });
  }
}
