package io.mqlab.kafka.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Doctor;
import io.mqlab.kafka.doctor.KafkaDoctor;
import org.junit.jupiter.api.Test;

class RuleListTest {
  @Test
  void everyRuleIsDescribed() {
    assertThat(Doctor.rulesBeside(KafkaDoctor.class))
        .contains(Rules.ALL.stream().map(it -> it.name()).toList());
  }
}
