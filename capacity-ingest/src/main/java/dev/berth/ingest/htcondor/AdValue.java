package dev.berth.ingest.htcondor;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a ClassAd expression gives. */
sealed interface AdValue {
    /** In the order in which one operand's lack overrides another's. */
    enum Missing implements AdValue {
        /** HTCondor would have a value, but Berth cannot tell which. */
        UNKNOWN,
        ERROR,
        UNDEFINED
    }

    /** Whole numbers and booleans are a type apart from reals, since they divide without a remainder. */
    sealed interface Numeric extends AdValue {
        double real();
    }

    record Whole(long value) implements Numeric {
        @Override
        public double real() {
            return (double) value;
        }
    }

    record Real(double real) implements Numeric {}

    record Bool(boolean value) implements Numeric {
        @Override
        public double real() {
            return value ? 1 : 0;
        }
    }

    record Text(String value) implements AdValue {}

    record Items(List<AdValue> values) implements AdValue {}

    record Nested(ClassAd ad) implements AdValue {}

    /** The lack that an operation on these passes on, if any has one. */
    static Optional<AdValue> missing(List<AdValue> operands) {
        return Stream.<AdValue>of(Missing.values()).filter(operands::contains).findFirst();
    }

    /** As a condition: a {@link Bool}, or {@link Missing}. */
    default AdValue truth() {
        if (this instanceof Numeric number) {
            return new Bool(number.real() != 0);
        }
        return this instanceof Missing ? this : Missing.ERROR;
    }

    default AdValue choose(AdValue yes, AdValue no) {
        AdValue truth = truth();
        return truth instanceof Bool bool ? (bool.value() ? yes : no) : truth;
    }
}
