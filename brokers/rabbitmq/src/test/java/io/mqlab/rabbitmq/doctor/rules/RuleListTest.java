package io.mqlab.rabbitmq.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.rabbitmq.doctor.RabbitDoctor;
import org.junit.jupiter.api.Test;

class RuleListTest {
  @Test
  void everyRuleIsDescribed() {
    assertThat(Doctor.rulesBeside(RabbitDoctor.class))
        .contains(Rules.ALL.stream().map(it -> it.name()).toList());
  }
}
