package dev.berth.core.model;

public record InstanceId(String workload, int number) {
    @Override
    public String toString() {
        return workload + "/" + number;
    }
}
