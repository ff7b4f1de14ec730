package io.mqlab.rocketmq.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.rocketmq.doctor.RocketDoctor;
import org.junit.jupiter.api.Test;

class RuleListTest {
  @Test
  void everyRuleIsDescribed() {
    assertThat(Doctor.rulesBeside(RocketDoctor.class))
        .contains(Rules.ALL.stream().map(it -> it.name()).toList());
  }
}
