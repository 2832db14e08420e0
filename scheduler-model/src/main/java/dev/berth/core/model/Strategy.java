package dev.berth.core.model;

public enum Strategy {
    SPREAD,
    PACK,
    FIT
}
