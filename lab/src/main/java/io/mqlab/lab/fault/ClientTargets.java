package io.mqlab.lab.fault;

import java.util.List;

/** A run's clients of one kind, as a fault sees them. */
public interface ClientTargets {
  ClientTargets NONE =
      new ClientTargets() {
        @Override
        public List<Integer> atWork() {
          return List.of();
        }

        @Override
        public boolean kill(int index) {
          return false;
        }

        @Override
        public void replace(int index) {}
      };

  /** The living, by index. If only some of them have work, it is those. */
  List<Integer> atWork();

  /** Ends one in the middle of its work, and says whether it died. */
  boolean kill(int index);

  /** Starts a new client in the place of a killed one. */
  void replace(int index);
}
